// The invite link, the ways to pass it on, and the snippet that embeds the game.
import { all, byId, imageURL, setIcon, setText, show } from "../base/dom.js";
import { copy, toast } from "../base/popups.js";
import { boot, pageURL, query, state, subscribe } from "../base/store.js";
import { t } from "../base/words.js";
import { qrCode } from "./qr.js";

/** @param {string} url */
const isLocal = (url) => /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(url).hostname);

/** Where a friend finds this page, and what the player should know about that. */
export function publicPage() {
  if (boot.publicURL) return { base: boot.publicURL, note: "" };
  if (!isLocal(pageURL)) return { base: pageURL, note: "" };
  if (boot.lanURL) return { base: boot.lanURL, note: t("invite.lan") };
  return { base: pageURL, note: t("invite.local") };
}

/** A host page may have invites lead to its own site, and to no other. */
function hostPage() {
  const base = query.get("invite") ?? "";
  const allowed = parent !== window && /^https?:/.test(base) && base.startsWith(`${query.get("parent")}/`);
  try {
    return allowed && !isLocal(base) ? { base, note: "" } : null;
  } catch {
    return null;
  }
}

const { base, note } = hostPage() ?? publicPage();

export const inviteLink = () => `${base}#${state.view?.room ?? ""}`;

export async function copyInvite() {
  if (await copy(inviteLink())) {
    toast(t("invite.copied"));
    setIcon(byId("copy"), "check");
    setTimeout(() => setIcon(byId("copy"), "copy"), 1500);
  } else {
    byId("invite", HTMLInputElement).select();
    toast(t("invite.not-copied", { code: state.view?.room ?? "" }), "problem");
  }
}

async function share() {
  try {
    await navigator.share({ title: t("invite.play-with-me", { title: state.about?.title ?? "" }), url: inviteLink() });
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) copyInvite();
  }
}

function openQR() {
  const picture = qrCode(inviteLink());
  if (!picture) return toast(t("invite.too-long"), "problem");
  byId("qr-image", HTMLImageElement).src = imageURL(picture);
  setText(byId("qr-code"), state.view?.room ?? "");
  byId("qr", HTMLDialogElement).showModal();
}

function setUpSnippet() {
  const site = publicPage();
  const snippet = byId("snippet", HTMLTextAreaElement);
  const button = byId("copy-snippet");
  snippet.value = `<script src="${new URL("embed.js", site.base)}" async></script>\n<hindsight-game src="${site.base}"></hindsight-game>`;
  setText(byId("embed-note"), site.note);
  for (const opener of all(".open-embed")) {
    opener.onclick = () => {
      setText(button, t("embed.copy"));
      byId("embed", HTMLDialogElement).showModal();
    };
  }
  button.onclick = async () => {
    if (await copy(snippet.value)) setText(button, t("embed.copied"));
    else snippet.select();
  };
}

export function setUpInvite() {
  const field = byId("invite", HTMLInputElement);
  subscribe(() => {
    if (!state.view || field.value === inviteLink()) return;
    field.value = inviteLink();
    setText(byId("room"), state.view.room);
  });
  field.onfocus = () => field.select();
  setText(byId("invite-note"), note);
  byId("copy").onclick = copyInvite;
  byId("open-qr").onclick = openQR;
  byId("share").onclick = share;
  show(byId("share"), "share" in navigator);
  setUpSnippet();
}
