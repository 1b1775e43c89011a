import { follow, noteSources, patchPage } from "./live.js";

noteSources();
follow((page) => page && patchPage(page));
