// The form: what is to be uploaded, and with which settings.
import { button, el, put, thousands } from "/report/scripts/dom.js";

export const form = document.getElementById("form");
const [picker, chosen, pasted, submit] = ["picker", "chosen", "pasted", "submit"].map((id) =>
  document.getElementById(id),
);
const WORDING = {
  assemblies: { action: "Find arrays", example: ">contig_1\nATGCGTACGTTAGC…" },
  repeats: {
    action: "Classify repeats",
    example: "GTTTTAGAGCTATGCTGTTTTGAATGGTCCCAAAAC\nGTGTTCCCCGCGCCAGCGGGGATAAACCG",
  },
};
// Lines longer than any natural repeat, so not a list of repeats pasted by mistake.
const BARE_SEQUENCE = /^[A-Z]{60,}(\n[A-Z]+)*$/i;

let files = [];

export function fileSize(bytes) {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), 3);
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${["B", "kB", "MB", "GB"][power]}`;
}

/** The chosen files and the pasted text. Throws if the server would refuse them. */
export function inputs() {
  const text = pasted.value.trim();
  const header = form.kind.value === "assemblies" && BARE_SEQUENCE.test(text) ? ">pasted\n" : "";
  const all = text ? [...files, new File([header, text, "\n"], "pasted")] : files;
  const { maxMb, maxFiles } = form.dataset;
  const bytes = all.reduce((sum, file) => sum + file.size, 0);
  if (!all.length) throw new Error("Choose a file or paste a sequence first.");
  if (all.length > maxFiles)
    throw new Error(`The limit is ${thousands(maxFiles)} files: use crisprsift run for more.`);
  if (bytes > maxMb * 1e6) {
    throw new Error(
      `These are ${fileSize(bytes)}, over the limit of ${thousands(maxMb)} MB: compress them, or raise --max-upload-mb.`,
    );
  }
  return all;
}

export function clearInputs() {
  pasted.value = "";
  choose([]);
}

function choose(list) {
  files = list;
  const remove = (file) => {
    choose(files.filter((each) => each !== file));
    picker.focus();
  };
  put(
    chosen,
    files.map((file) =>
      el(
        "li",
        {},
        el("span", {}, file.name),
        el("span", { class: "muted" }, fileSize(file.size)),
        button("Remove", () => remove(file), { "aria-label": `Remove ${file.name}` }),
      ),
    ),
  );
}

function showKind() {
  const kind = form.kind.value;
  submit.textContent = WORDING[kind].action;
  pasted.placeholder = WORDING[kind].example;
  for (const part of form.querySelectorAll("[data-kinds]")) {
    part.hidden =
      !part.dataset.kinds.split(" ").includes(kind) || ("needsCas" in part.dataset && !form.cas.checked);
    for (const control of part.querySelectorAll("input, select")) control.disabled = part.hidden;
  }
}

function showDefaults() {
  for (const control of form.querySelectorAll("[data-defaults]")) {
    const value = JSON.parse(control.dataset.defaults)[form.preset.value];
    if (control.options) control.options[0].text = value ? `default: ${value}` : "default";
    else control.placeholder = value;
  }
}

picker.addEventListener("change", () => {
  choose([...files, ...picker.files]);
  picker.value = "";
});
for (const type of ["dragover", "dragleave", "drop"]) {
  // Anywhere on the page: a near miss would make the browser open the file.
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") choose([...files, ...event.dataTransfer.files]);
  });
}
for (const show of [showKind, showDefaults]) {
  form.addEventListener("change", show);
  show();
}
