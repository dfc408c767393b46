import { titleOf } from '../../src/model/workflow.js';
import type { Rule } from '../rule.js';
import { remedy } from '../wording.js';
import { graphOf, subjectOfNode } from './graph.js';

export const rule: Rule = {
  id: 'endless-wait',
  severity: 'warning',
  pedantic: true,
  *check({ model }) {
    for (const workflow of model.workflows) {
      for (const node of graphOf(workflow).reachable) {
        if (node.action.kind !== 'approval' || node.action.timesOut) continue;
        yield {
          message: `${titleOf(node)} can wait for an answer forever`,
          span: node.span,
          label: 'no time-out',
          help: remedy('timeout', { workflow, node }),
          subject: subjectOfNode(workflow, node),
        };
      }
    }
  },
};
