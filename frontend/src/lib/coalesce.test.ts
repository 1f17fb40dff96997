import { expect, test, vi } from "vitest";

import { coalesce } from "./coalesce";

vi.useFakeTimers();

test("a burst runs once at its start and once after it, even if the task fails", async () => {
  const task = vi.fn().mockRejectedValue(new Error("offline"));
  const request = coalesce(task, 100);
  for (let call = 0; call < 50; call++) request();
  expect(task).toHaveBeenCalledTimes(1);
  await vi.runAllTimersAsync();
  expect(task).toHaveBeenCalledTimes(2);
  request();
  expect(task).toHaveBeenCalledTimes(3);
});
