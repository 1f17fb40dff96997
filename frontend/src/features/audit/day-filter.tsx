import { useEffect, useRef } from "react";

import { TextField } from "@/components/ui/fields";

import { usableDay } from "./days";

/** Shows the day that is applied, except while one is being typed. */
export function DayFilter({
  label,
  day,
  onChange,
}: {
  label: string;
  day: string;
  onChange: (day: string) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  // The address can change without typing: by a link, or by going back.
  useEffect(() => {
    if (input.current && usableDay(input.current.value) !== day) input.current.value = day;
  }, [day]);
  return (
    <TextField
      ref={input}
      label={label}
      type="date"
      max="2999-12-31"
      onChange={({ target }) => onChange(usableDay(target.value))}
      onBlur={({ target }) => {
        if (!usableDay(target.value)) target.value = "";
      }}
    />
  );
}
