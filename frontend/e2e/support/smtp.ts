import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { createInterface } from "node:readline";

/** A mail server on loopback. It keeps what it takes, and refuses the addresses in `unknown`. */
export async function startSmtpServer() {
  const received: { recipients: string[]; lines: string[] }[] = [];
  const unknown = new Set<string>();

  const server = createServer((socket) => {
    let recipients: string[] = [];
    let lines: string[] | undefined;

    function answer(line: string) {
      if (lines && line !== ".") return void lines.push(line);
      if (lines) received.push({ recipients, lines });
      lines = line === "DATA" ? [] : undefined;
      if (lines) return "354 Go ahead";
      if (line === "QUIT") return "221 Bye";
      if (line.startsWith("MAIL")) recipients = [];
      const address = /^RCPT TO:<(.*)>/.exec(line)?.[1];
      if (address && unknown.has(address)) return "550 5.1.1 No such user";
      if (address) recipients.push(address);
      return "250 OK";
    }

    socket.write("220 Ready\r\n");
    createInterface({ input: socket, crlfDelay: Infinity })
      .on("error", () => socket.destroy())
      .on("line", (line) => {
        const response = answer(line);
        if (response) socket.write(`${response}\r\n`);
      });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    port: (server.address() as AddressInfo).port,
    unknown,
    to: (address: string) => received.filter(({ recipients }) => recipients.includes(address)),
    stop: () => once(server.close(), "close"),
  };
}
