import { explain } from './explain.js';
import { EDITS } from './generate/variants.js';
import { editsIn, RIGHT_VERDICT, seedsOf, shareOf } from './targets.js';

const VERDICTS = ['proved', 'violated', 'unknown', 'refused', 'crashed'];

const SET_APART = {
  unreachable: 'whose effect no run reaches',
  disputed: 'whose check says that it passed when it did not',
};

function printTable(rows) {
  for (const [label, ...cells] of rows)
    console.log(label.padEnd(22) + cells.map((cell) => String(cell).padStart(10)).join(''));
  console.log();
}

const count = (list, test) => list.filter(test).length;

function verdictRows(label, results) {
  return Object.keys(RIGHT_VERDICT).map((truth) => [
    `${label} ${truth}`,
    ...VERDICTS.map((verdict) => count(results, (r) => r.truth === truth && r.verdict === verdict)),
    `${(100 * shareOf(results, truth)).toFixed(1)}%`,
  ]);
}

function printVerdicts(results) {
  const rowsBy = (choice) =>
    [...new Set(results.map(({ program }) => program.choices[choice]))].sort().flatMap((option) =>
      verdictRows(
        option,
        results.filter(({ program }) => program.choices[choice] === option),
      ),
    );
  printTable([['', ...VERDICTS, 'right'], ...verdictRows('all', results), ...rowsBy('language')]);
  printTable(rowsBy('demand'));
  for (const [truth, which] of Object.entries(SET_APART))
    console.log(`Set apart: ${count(results, (r) => r.truth === truth)} programs ${which}.`);
  console.log();
}

function printGroups(title, results, isWrong) {
  if (!results.some(isWrong)) return;
  const { groups, others } = explain(results, isWrong);
  console.log(`${title}: ${count(results, isWrong)}`);
  for (const { choices, wrong, total } of groups) {
    const share = `${wrong.length} of ${total}`.padStart(14);
    console.log(`${share}  ${choices.join(' ')}  (seeds ${seedsOf(wrong)})`);
  }
  if (others.length > 0)
    console.log(`${`${others.length} more`.padStart(14)}  (seeds ${seedsOf(others)})`);
  console.log();
}

function printDisagreements(results) {
  for (const truth of ['broken', 'sound']) {
    const right = RIGHT_VERDICT[truth];
    for (const wrong of VERDICTS.filter((verdict) => verdict !== right))
      printGroups(
        `${truth}, but ${wrong}`,
        results.filter((r) => r.truth === truth && [right, wrong].includes(r.verdict)),
        ({ verdict }) => verdict === wrong,
      );
  }
}

function printEdits(results) {
  const edits = editsIn(results);
  const ofKind = (kind) => edits.filter(({ after }) => after.edit === kind);
  printTable([
    ['Changed by an edit', 'edits', 'verdicts', 'effects'],
    ...Object.keys(EDITS).map((kind) => [
      kind,
      ofKind(kind).length,
      count(ofKind(kind), (edit) => edit.changesVerdict),
      count(ofKind(kind), (edit) => edit.changesEffect),
    ]),
  ]);
  for (const [kind, [choice]] of Object.entries(EDITS)) {
    const pairs = ofKind(kind).map(({ before: { program }, after, ...changes }) => ({
      program: { ...program, choices: { ...program.choices, to: after.variant.choices[choice] } },
      ...changes,
    }));
    printGroups(`changed by ${kind}`, pairs, (pair) => pair.changesVerdict || pair.changesEffect);
  }
}

export function printReport(results) {
  printVerdicts(results);
  printDisagreements(results);
  printEdits(results);
}
