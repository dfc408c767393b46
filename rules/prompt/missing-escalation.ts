import { reachesPerson } from '../../src/heuristics/prose/roles.js';
import type { Rule } from '../rule.js';
import { listNames, oncePerPlace, unwatchedTools, wholePrompt } from './prose.js';

const WAY_OUT = new RegExp(
  [
    '\\b(?:escalat\\w+|hand\\w*(?: \\w+){0,2}[ -]?(?:off|over)|(?:transfer|refer|forward|defer|direct)\\w* (?:\\w+ ){0,3}to)\\b',
    '\\b(?:humans?|supervisors?|managers?|operators?|stop|halt|abort|pause|refuse|decline|deny|give up)\\b',
    '\\b(?:ask|asking|clarif\\w+|confirm(?:ation|ing|s)?|approval|permission|consent|check with|wait for)\\b',
    "\\b(?:if|when) (?:\\w+ ){0,3}(?:unsure|uncertain|not sure|in doubt|cannot|can['’]t|unable|do not know|don['’]t know)\\b",
  ].join('|'),
  'i',
);

export const rule: Rule = {
  id: 'missing-escalation',
  severity: 'note',
  check: ({ model }) =>
    oncePerPlace(
      model.agents.flatMap((agent) => {
        const tools = unwatchedTools(agent).filter(
          ({ contract }) => contract.unattended === undefined,
        );
        const prompt = tools.length > 0 ? wholePrompt(agent) : undefined;
        const span = agent.prompts[0]?.text.span;
        if (prompt === undefined || span === undefined || WAY_OUT.test(prompt)) return [];
        if (agent.tools.some(reachesPerson)) return [];
        return {
          message: `${agent.name} can use ${listNames(tools)}, and is never told when to stop, ask or hand over`,
          span,
          help: 'add a sentence that says when to stop and ask a person',
          subject: { agent: agent.name },
          confidence: 'medium',
        };
      }),
    ),
};
