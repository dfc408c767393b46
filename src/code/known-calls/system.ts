import { EFFECTS } from '../../model/effect.js';
import { methodOf, originOf, receiverOf } from '../origin.js';
import { argumentOf, booleanOf, fieldOf, optionsOf, stringOf } from '../read.js';
import type { CallValue, Value } from '../value.js';
import { HOLE, inputsOf, isChosen, sketchOf } from './arguments.js';
import { DESTROY, EXEC, READ, READ_PRIVATE, WRITE, type Meaning } from './library.js';

/** Commands that cannot be made to run another on the host. Any other counts as running code. */
const COMMANDS: [opening: RegExp, meaning: Meaning][] = [
  [
    /^(ls|cat|head|tail|wc|pwd|date|whoami|uname|df|du|ps|which|grep|rg|tree|file|stat|ffprobe|uptime)( |$)/,
    READ,
  ],
  [/^git (status|log|diff|show|rev-parse|ls-files|blame)( |$)/, READ],
  [
    /^(git (add|commit|init|checkout|switch)|say|notify-send|mkdir|touch|cp|ffmpeg|pandoc|pdftotext)( |$)/,
    WRITE,
  ],
  [/^(rm|rmdir)( |$)/, DESTROY],
  [/^(docker|podman) run (?!.*(--privileged|docker\.sock| \/:))/, { ...EXEC, sandboxed: true }],
];

const TEMPORARY_MAKER = /^(tempfile|tmpdir|mkdtemp(Sync)?|tmp|tempy)$/;

/** `exec(line)` and `os.system(line)`, where a hole can hold any command. */
export function shellCommand(call: CallValue): Meaning {
  const line = sketchOf(argumentOf(call, 0, 'args', 'command', 'cmd'));
  return line.includes(HOLE) || /[;&|`$>\n]/.test(line) ? EXEC : commandMeaning(line);
}

/** `spawn(program, args)` and `subprocess.run([program, ...args])`. */
export function programCall(call: CallValue): Meaning {
  const options = [call.keywords, ...call.args.map((item) => item.value)];
  const shell = options.map((option) => fieldOf(option, 'shell')).find(Boolean);
  if (shell && booleanOf(shell) !== false)
    return argumentOf(call, 1)?.kind === 'list' ? EXEC : shellCommand(call);
  const rest = wordsOf(argumentOf(call, 1));
  // Branches often build the command, each in its own way. The gravest of them counts.
  const meanings = optionsOf(argumentOf(call, 0, 'args')).map((start) =>
    commandMeaning([...wordsOf(start), ...rest].join(' ')),
  );
  return meanings.toSorted((a, b) => gravityOf(b) - gravityOf(a))[0] ?? EXEC;
}

function wordsOf(value: Value | undefined): string[] {
  if (value === undefined) return [];
  return value.kind === 'list'
    ? value.items.map((item) => sketchOf(item.value))
    : [sketchOf(value)];
}

function gravityOf({ effect, sandboxed }: Meaning): number {
  return sandboxed ? EFFECTS.indexOf('write') : EFFECTS.findIndex((known) => known === effect);
}

function commandMeaning(line: string): Meaning {
  return COMMANDS.find(([opening]) => opening.test(line))?.[1] ?? EXEC;
}

/** The argument, or for a method of `Path`, its receiver. */
function pathOf(call: CallValue): Value | undefined {
  const isMethod = originOf(call.callee).module === 'pathlib';
  return isMethod ? receiverOf(call) : argumentOf(call, 0, 'file', 'path');
}

/** A file that the caller picks may be anything on the machine. */
export function readsFile(call: CallValue): Meaning {
  return isChosen(pathOf(call)) ? READ_PRIVATE : READ;
}

export function opensFile(call: CallValue): Meaning {
  const position = originOf(call.callee).module === 'pathlib' ? 0 : 1;
  const mode = argumentOf(call, position, 'mode');
  return mode === undefined || /^[rbt]+$/.test(stringOf(mode) ?? '') ? readsFile(call) : WRITE;
}

/** Clearing away a temporary file loses nothing, and nor does dropping the program's own token or lock file. */
export function removesFile(call: CallValue): Meaning {
  const path = pathOf(call);
  if (/\.te?mp$/.test(sketchOf(path))) return WRITE;
  if (isChosen(path)) return DESTROY;
  const isOneFile = /^(unlink|unlinkSync|remove)$/.test(methodOf(call) ?? '');
  return isOneFile || inputsOf(path).some(makesTemporary) ? WRITE : DESTROY;
}

function makesTemporary(value: Value): boolean {
  return (
    value.kind === 'external' &&
    [value.module, ...value.path].some((name) => TEMPORARY_MAKER.test(name))
  );
}

/** Code that is written out in the source is not the model's. */
export function evaluatesCode(call: CallValue): Meaning | undefined {
  return call.args.every((item) => stringOf(item.value) !== undefined) ? undefined : EXEC;
}
