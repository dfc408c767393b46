import type { Gap } from '../../../model/span.js';
import { findDocuments } from '../../../source/read-data.js';
import type { FormatLoader } from '../../loader.js';

const OWN_KEY = /^(agent_class|sub_agents|instruction)\s{0,9}:/m;

/** Google ADK can build agents from YAML alone. They are not read, which must not pass for a clean result. */
export const loader: FormatLoader = {
  name: 'ADK agent configs',
  load(files, model) {
    const onProblem = (problem: Gap): void => {
      if (/^name\s{0,9}:/m.test(files.read(problem.span.file).text ?? '')) model.gaps.push(problem);
    };
    for (const document of findDocuments(files, (text) => OWN_KEY.test(text), onProblem)) {
      const has = (key: string): boolean => document.get(key) !== undefined;
      const name = document.get('name');
      const isAgent =
        document.get('agent_class')?.string?.endsWith('Agent') === true ||
        (has('instruction') && (has('model') || has('sub_agents')));
      if (name?.string === undefined || !isAgent) continue;
      const reason = `${name.string} is an agent configured in YAML for Google ADK, which is not read`;
      model.gaps.push({ span: name.span, reason });
    }
  },
};
