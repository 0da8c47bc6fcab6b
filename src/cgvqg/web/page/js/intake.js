// The ways in which photos and rows come in: picked, dropped, pasted, or an example.

import { addFiles } from "./adding.js";
import { server } from "./api.js";
import { $, toast } from "./dom.js";

const KEPT_BY_SYSTEMS = /^(\.|@eaDir$|#recycle$|\$RECYCLE\.BIN$|__MACOSX$)/i;

function addPhotos(files) {
  if (!server.file) return addFiles(files);
  toast(`This page shows ${server.file.name}. To add photos to it, run “cgvqg ask” with it as -o.`, { error: true });
}

export function acceptPhotos() {
  for (const button of document.querySelectorAll(".pick")) button.onclick = () => $("#files").click();
  $("#files").onchange = (event) => {
    addPhotos([...event.target.files]);
    event.target.value = "";
  };

  for (const button of document.querySelectorAll("[data-example]")) {
    button.onclick = async () => {
      try {
        const response = await fetch(`examples/${button.dataset.example}`);
        await addPhotos([new File([await response.blob()], button.dataset.example)]);
      } catch (error) {
        toast(`The example did not load: ${error.message}`, { error: true });
      }
    };
  }

  addEventListener("paste", (event) => {
    const { files, types } = event.clipboardData;
    // Office programs copy text together with a picture of it.
    if (!files.length || (types.includes("text/plain") && event.target.matches?.("input, textarea"))) return;
    event.preventDefault();
    addPhotos([...files]);
  });

  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    $("#veil").hidden = false;
  });
  $("#veil").ondragleave = () => ($("#veil").hidden = true);
  addEventListener("drop", async (event) => {
    $("#veil").hidden = true;
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    const files = await Promise.all(
      items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? photosIn(item.webkitGetAsEntry()) : item.getAsFile())),
    );
    if (files.flat().length) addPhotos(files.flat());
    else toast("There are no photos in that folder.", { error: true });
  });
}

// The folders in its name tell a photo from others of that name.
const withPath = (file, { fullPath }) => new File([file], fullPath.slice(1), { type: file.type });

async function photosIn(folder) {
  const reader = folder.createReader();
  const files = [];
  for (let entries; (entries = await new Promise((...settle) => reader.readEntries(...settle))).length; ) {
    for (const entry of entries.filter(({ name }) => !KEPT_BY_SYSTEMS.test(name))) {
      if (entry.isDirectory) files.push(...(await photosIn(entry)));
      else files.push(withPath(await new Promise((...settle) => entry.file(...settle)), entry));
    }
  }
  const isWanted = ({ type, name }) => type.startsWith("image/") || /\.(heic|heif|hif|jsonl)$/i.test(name);
  return files.filter(isWanted).sort((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
}
