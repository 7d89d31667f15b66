// The story, told by the official TypeScript client. Prints what it was asked and told.

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const [url, token, ...texts] = process.argv.slice(2);
const client = new Client({ name: "story", version: "1" }, { capabilities: { elicitation: { form: {} } } });
const asked = [];
let yes = false;
client.setRequestHandler("elicitation/create", async ({ params }) => {
  asked.push(params.message);
  const [box] = Object.keys(params.requestedSchema.properties);
  return yes ? { action: "accept", content: { [box]: true } } : { action: "decline" };
});
const requestInit = { headers: { authorization: `Bearer ${token}` } };
await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));

const message = texts.pop();
const checks = [];
for (const text of texts) {
  checks.push((await client.callTool({ name: "check_situation", arguments: { text } })).structuredContent);
}
for (yes of [false, true]) {
  await client.callTool({ name: "notify_trusted_contact", arguments: { contact: "my sister", message } });
}
console.log(JSON.stringify({ checks, asked }));
await client.close();
