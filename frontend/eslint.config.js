import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const forbidImports = (group, message) => ({
  "no-restricted-imports": ["error", { patterns: [{ group, message }] }],
});

export default defineConfig(
  { ignores: ["public", "src/lib/api/schema.d.ts", "test-results", "playwright-report"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["src/**"],
    extends: [reactHooks.configs.flat.recommended],
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']",
          message: "Customers' text is only ever text.",
        },
      ],
    },
  },
  {
    files: ["src/features/**"],
    rules: forbidImports(
      ["@/app/*", "@/features/*"],
      "Features meet in src/app, and do not import each other.",
    ),
  },
  {
    files: ["src/{components,hooks,lib}/**"],
    rules: forbidImports(
      ["@/app/*", "@/features/*"],
      "Shared code knows nothing of the features that use it.",
    ),
  },
);
