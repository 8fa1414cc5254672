// A made-up Codex behind a proxy on loopback. Pi reaches it through the proxy and CA variables that
// any user may set, so neither Pi nor the runner is changed for the test.

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { zstdDecompressSync } from "node:zlib";

/** Answers each request with `respond(response)`, and keeps its certificate in `folder`. */
export async function startProvider(folder, respond) {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const options = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=mock -addext subjectAltName=DNS:chatgpt.com";
  execFileSync("openssl", [...options.split(" "), "-keyout", key, "-out", cert], { stdio: "pipe" });

  const requests = [];
  const codex = https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, async (request, response) => {
    requests.push({ url: request.url, body: JSON.parse(zstdDecompressSync(await buffer(request))) });
    respond(response);
  });
  // Pi tries a WebSocket first, then falls back to a POST.
  codex.on("upgrade", (_, socket) => socket.end("HTTP/1.1 404 Not Found\r\n\r\n"));

  const hosts = new Set();
  const proxy = http.createServer().on("connect", (request, socket) => {
    hosts.add(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    codex.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");

  const env = { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}`, NODE_EXTRA_CA_CERTS: cert };
  return { env, hosts, requests };
}

/** A reply of one commentary message, then `text` as the final answer. */
export const answering = (text) => (response) => {
  const message = (output_index, phase, text) => {
    const item = { type: "message", id: `msg_${output_index}`, role: "assistant", phase };
    const content = [{ type: "output_text", text }];
    return [
      { type: "response.output_item.added", output_index, item: { ...item, content: [] } },
      { type: "response.output_text.delta", output_index, delta: text },
      { type: "response.output_item.done", output_index, item: { ...item, content } },
    ];
  };
  const events = [
    { type: "response.created", response: { id: "resp_0" } },
    ...message(0, "commentary", "Working on it."),
    ...message(1, "final_answer", text),
    { type: "response.completed", response: { id: "resp_0", status: "completed" } },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(""));
};

export const failing = (status, message) => (response) => {
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ error: { message } }));
};
