/** Runs `task` one at a time, with a pause between. Calls that come meanwhile earn one more run. */
export function coalesce(task: () => Promise<unknown>, pauseMs: number) {
  let state: "idle" | "running" | "owed" = "idle";

  async function run() {
    state = "running";
    await Promise.allSettled([task()]);
    setTimeout(() => {
      if (state === "owed") void run();
      else state = "idle";
    }, pauseMs);
  }

  return () => {
    if (state === "idle") void run();
    else state = "owed";
  };
}
