import { type Job, launch } from "../plugins/safety/sandbox/launcher.ts";

const CANNOT_EXECUTE = 126;
const [job = "", ...argv] = process.argv.slice(2);

launch(JSON.parse(job) as Job, argv).then(
  (status) => process.exit(status),
  (error: Error) => {
    process.stderr.write(`${error.message}\n`);
    process.exit(CANNOT_EXECUTE);
  },
);
