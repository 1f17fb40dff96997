import { SunMoon } from "lucide-react";

import { Button } from "@/components/ui/button";

// public/theme.js applies the choice at the next load.
function switchTheme() {
  const { dataset } = document.documentElement;
  dataset.theme = dataset.theme === "dark" ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
}

export function ThemeButton() {
  return (
    <Button variant="quiet" aria-label="Light or dark" title="Light or dark" onClick={switchTheme}>
      <SunMoon />
    </Button>
  );
}
