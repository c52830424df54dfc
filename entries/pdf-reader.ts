import { parentPort, workerData } from "node:worker_threads";
import { readPages } from "../plugins/tools/files/pdf/pages.ts";

void readPages(workerData as Uint8Array).then((reading) => parentPort?.postMessage(reading));
