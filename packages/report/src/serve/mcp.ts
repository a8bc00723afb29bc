// The MCP server. An entry point of its own, so that nothing else loads the SDK.
import { isUsersFault } from '@mathlens/core/errors';
import { LatexError } from '@mathlens/latex';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { lookUp, parse, suggest, type Operation } from './operations.ts';
import { currentTools, type Tools } from './tools.ts';

export type { Tools };

/** A server for any of the SDK's transports. Without an index, its one tool parses formulas. */
export function mcpServer(tools: Tools): McpServer {
  const server = new McpServer({ name: 'mathlens', version: '0.1.0' });
  const offered: Record<string, Operation> = {
    ...((tools.index ?? tools.watched) && { suggest_premises: suggest, look_up_statement: lookUp }),
    parse_formula: parse,
  };
  for (const [name, { title, description, input, output, run }] of Object.entries(offered)) {
    const annotations = { readOnlyHint: true, openWorldHint: false };
    const about = { title, description, inputSchema: input, outputSchema: output, annotations };
    server.registerTool(name, about, async (given) => {
      try {
        // The schema leaves out what would only fill an agent's context.
        const result = output.parse(await run(await currentTools(tools), given));
        return {
          content: [{ type: 'text', text: JSON.stringify(result) }],
          structuredContent: result,
        };
      } catch (error) {
        if (!isUsersFault(error) && !(error instanceof LatexError)) console.error(error);
        // The SDK sends its message as the tool's error.
        throw error;
      }
    });
  }
  return server;
}

/** Speaks MCP on standard input and output. */
export async function serveMcp(tools: Tools): Promise<McpServer> {
  const server = mcpServer(tools);
  await server.connect(new StdioServerTransport());
  return server;
}
