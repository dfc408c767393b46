import type { FrameworkLoader } from '../../framework-loader.js';
import { listedTools } from './low-level.js';
import { PACKAGES } from './packages.js';
import { registeredTool } from './registered.js';

/** A server has tools and no agent: its client chooses the calls, and may ask a person. */
export const loader: FrameworkLoader = {
  name: 'MCP',
  packages: PACKAGES,
  load(kit) {
    const registered = kit.code.calls.flatMap((call) => registeredTool(kit, call));
    for (const tool of new Set([...registered, ...listedTools(kit)])) {
      // A question whose answer is ignored is a fault whatever the client does.
      const traps = kit.implementations.get(tool)?.traps ?? [];
      kit.model.traps.push(...traps.filter(({ kind }) => kind === 'ineffective'));
    }
  },
};
