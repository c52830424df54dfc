import { messageOf } from "../kernel/errors.ts";
import { type Job, launch } from "../plugins/sandbox/launcher.ts";

const CANNOT_EXECUTE = 126;
const [job = "", ...argv] = process.argv.slice(2);

launch(JSON.parse(job) as Job, argv).then(
  (status) => process.exit(status),
  (error: unknown) => {
    process.stderr.write(`${messageOf(error)}\n`);
    process.exit(CANNOT_EXECUTE);
  },
);
