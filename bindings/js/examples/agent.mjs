// @ts-check
// An agent loop with Anthropic's SDK. Set ANTHROPIC_API_KEY, and run: node agent.mjs MODEL
import Anthropic from '@anthropic-ai/sdk';
import * as pith from 'pith-codec';

/** @type {Anthropic.Tool[]} */
const tools = [{ name: 'list_orders', description: "Lists this week's orders.", input_schema: { type: 'object' } }];

function listOrders() {
  return JSON.stringify(Array.from({ length: 30 }, (_, i) => ({ order: 7040 + i, status: i === 9 ? 'late' : 'shipped', currency: 'EUR' })));
}

const [client, model] = [new Anthropic(), String(process.argv[2])];
/** @type {Anthropic.MessageParam[]} */
const history = [{ role: 'user', content: 'Which order is late?' }];

for (;;) {
  const messages = pith.messages(history); // The one line for Pith.
  const reply = await client.messages.create({ model, max_tokens: 1000, messages, tools });
  const calls = reply.content.filter((block) => block.type === 'tool_use');
  if (calls.length === 0) {
    console.log(reply.content.map((block) => (block.type === 'text' ? block.text : '')).join(''));
    break;
  }
  history.push({ role: 'assistant', content: reply.content });
  history.push({ role: 'user', content: calls.map((call) => ({ type: 'tool_result', tool_use_id: call.id, content: listOrders() })) });
}
