import { titleOf } from '../../src/model/workflow.js';
import type { Rule } from '../rule.js';
import { remedy } from '../wording.js';
import { graphOf, subjectOfNode } from './graph.js';

export const rule: Rule = {
  id: 'dead-end',
  severity: 'warning',
  *check({ model }) {
    for (const workflow of model.workflows) {
      if (!workflow.needsExits || workflow.gaps.length > 0) continue;
      for (const node of graphOf(workflow).reachable) {
        if (node.exit.kind !== 'none' || node.action.kind === 'unread') continue;
        yield {
          message: `${titleOf(node)} has no way out, so a run stops there without finishing`,
          span: node.span,
          label: 'nothing follows',
          help: remedy('exit', { workflow, node }),
          subject: subjectOfNode(workflow, node),
        };
      }
    }
  },
};
