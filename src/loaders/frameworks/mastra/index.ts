import type { FrameworkLoader } from '../../framework-loader.js';
import { PACKAGES } from './packages.js';
import { Project } from './project.js';

export const loader: FrameworkLoader = {
  name: 'Mastra',
  packages: { typescript: PACKAGES },
  load(kit) {
    const project = new Project(kit);
    for (const call of kit.code.callsOf(PACKAGES, 'Agent')) project.agentOf(call);
    for (const call of kit.code.callsOf(PACKAGES, 'createWorkflow')) project.workflowOf(call);
    project.finish();
    for (const call of project.tools) project.toolOf(call);
    for (const { span } of kit.code.callsOf(PACKAGES, 'LegacyWorkflow'))
      kit.gap(span, 'legacy workflows are not read');
  },
};
