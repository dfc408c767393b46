import { Option } from 'commander';

export function configOption(): Option {
  return new Option('-c, --config <file>', 'the policy, in place of antecede.yaml in the folder');
}

/** The first format is the default. */
export function formatOption(formats: readonly string[]): Option {
  return new Option('-f, --format <format>', 'how to print it')
    .choices(formats)
    .default(formats[0]);
}
