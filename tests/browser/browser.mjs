// Starts the Chromium that `cargo xtask devices` found.

import { chromium } from "playwright-core";

export function openBrowser() {
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath: process.env.CHROMIUM, args });
}
