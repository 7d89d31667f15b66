/** Import before the SDK, whose validator would otherwise try `eval` and break a strict page's policy. */

import { config } from "zod";

config({ jitless: true });
