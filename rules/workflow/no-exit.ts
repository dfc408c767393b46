import { titleOf } from '../../src/model/workflow.js';
import type { Rule } from '../rule.js';
import { inWords } from '../wording.js';
import { closedCycles } from './cycles.js';
import { subjectOfNode } from './graph.js';

export const rule: Rule = {
  id: 'no-exit',
  severity: 'warning',
  *check({ model }) {
    for (const workflow of model.workflows) {
      for (const cycle of closedCycles(workflow)) {
        const [node] = cycle;
        if (node === undefined) continue;
        yield {
          message: `no run can leave the cycle through ${inWords([...cycle].map(titleOf))}`,
          span: node.span,
          label: 'a run that gets here never finishes',
          help: 'add a branch that leaves the cycle when its work is done',
          subject: subjectOfNode(workflow, node),
        };
      }
    }
  },
};
