import { isInAnyPackage, originOf } from '../code/origin.js';
import type { CallValue } from '../code/value.js';
import { HARMLESS, type Calls, type Meaning } from './library.js';

const LEVELS = 'trace debug info warn warning error exception critical fatal';

/** `x.warn('...')` and `x.warn({ id }, '...')` log, whatever `x` is. `x.warn(member)` may not. */
function logsText(call: CallValue): Meaning | undefined {
  const isMethod = call.callee.kind === 'member' || originOf(call.callee).path.length > 1;
  const [first, second] = call.args.map(({ value }) => value.kind);
  return isMethod && (first === 'string' || (first === 'record' && second === 'string'))
    ? HARMLESS
    : undefined;
}

function streamsEvent(call: CallValue): Meaning | undefined {
  const event = call.args[0]?.value;
  return event && isInAnyPackage(originOf(event).module, ['chatkit', 'ag_ui'])
    ? HARMLESS
    : undefined;
}

/** Logging, tracing and progress for the person who is waiting, on receivers whose package is not known. */
export const REPORTS: readonly Calls[] = [
  [
    `${LEVELS} log success verbose child bind with`.replace(/\w+/g, '*logger.$& log.$& logging.$&'),
    HARMLESS,
  ],
  [LEVELS, logsText],
  [
    'console.* *span.setAttribute* *span.addEvent *span.setStatus *span.end recordException',
    HARMLESS,
  ],
  [
    `writer.write writer.merge writer.custom dataStream.write* dataStream.merge config.writer runtime.writer stream_writer
     get_stream_writer get_stream_writer.() getWriter getWriter.() *dispatchCustomEvent push_ui_message copilotkit*emit*
     reportProgress webContents.send`,
    HARMLESS,
  ],
  ['stream', streamsEvent],
];
