import { forever, look, noteSources, patchPage } from "./live.js";

let tag = '""';

noteSources();
forever(async () => {
  const fresh = await look(".", { "If-None-Match": tag });
  if (fresh) {
    tag = fresh.tag;
    patchPage(fresh.text);
  }
});
