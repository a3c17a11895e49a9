// Paths are relative to the repository's root, where `make lint` runs.
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["bin/", "dist/", "**/node_modules/"] },
  js.configs.recommended,
  { files: ["web/page/workers/*"], languageOptions: { globals: globals.worker } },
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-implied-eval": "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-shadow": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Users' text must stay text: build nodes and set textContent.",
        })),
      ],
    },
  },
];
