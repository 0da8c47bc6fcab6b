// Start the page, and draw it again whenever the photos change.

import { resume } from "./adding.js";
import { connect, server } from "./api.js";
import { catchUp } from "./asking.js";
import { showCategories } from "./categories-view.js";
import { $, setText } from "./dom.js";
import { showDownload } from "./download-view.js";
import { state } from "./file-collection.js";
import { acceptPhotos } from "./intake.js";
import "./keys.js";
import { showPhoto } from "./photo-view.js";
import { showQuestions } from "./questions-view.js";
import { showReview } from "./review-view.js";
import * as store from "./store.js";
import { showStrip } from "./strip-view.js";

function show() {
  const [tally, view, photo] = [store.collection.tally(), store.view(), store.selected()];
  const isOpen = Boolean(server.file || tally.photos || photo);
  $("#welcome").hidden = isOpen;
  $("#review").hidden = $("#open-download").hidden = !isOpen;
  $("#add-photos").hidden = $("#clear").hidden = !isOpen || Boolean(server.file);
  $("#workspace").hidden = !photo;
  $("#empty").hidden = !isOpen || view.ids.length > 0;
  setText($("#trouble"), trouble());
  showReview(tally, view, photo);
  showDownload(tally);
  store.fetchView();
  catchUp();
  if (!photo) return;
  showStrip(view);
  showPhoto(photo);
  showQuestions(photo);
  showCategories(photo);
}

function trouble() {
  if (server.trouble) return `${server.trouble} Your edits are kept, and the page goes on by itself.`;
  const waiting = `Your edits are saved beside ${server.file?.name}, but not yet in it: ${state.delay}.`;
  return state.error ?? (state.delay ? waiting : "");
}

// What sticks below the bar needs its height, which grows with the text.
new ResizeObserver(([{ target }]) => document.documentElement.style.setProperty("--bar", `${target.offsetHeight}px`)).observe($(".top"));
$("#unreachable button").onclick = () => location.reload();

try {
  await connect();
  $("#limits").textContent = `One or many: JPEG, PNG, HEIC, WebP or TIFF, up to ${server.max_upload_mb} MB each`;
  if (server.file) document.title = `${server.file.name}: cgvqg`;
  let due = false;
  // Many changes in a row, such as fifty new photos, are drawn once.
  const redraw = () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      show();
    });
  };
  server.onTrouble = redraw;
  await store.start(redraw);
  acceptPhotos();
  resume();
} catch (error) {
  $("#unreachable p").textContent = error.message;
  $("#unreachable").hidden = false;
}
