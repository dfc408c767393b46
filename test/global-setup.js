// Tests of the CLI and the packaged entry points run what is built, so it must be current.
export default async function setup() {
  await import('../scripts/build.js');
}
