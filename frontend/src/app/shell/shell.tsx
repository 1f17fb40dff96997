import { Menu } from "lucide-react";
import { Outlet, ScrollRestoration } from "react-router";

import { Logo } from "@/components/logo";
import { DialogButton } from "@/components/ui/dialog-button";
import { ServiceBanners } from "@/features/live/service-banners";
import { useLiveUpdates } from "@/features/live/use-live-updates";
import { NewTicketForm } from "@/features/new-ticket/new-ticket-form";
import { useSession } from "@/lib/api/session";

import { Navigation } from "./navigation";
import { WithKinds } from "./with-kinds";

export function Shell() {
  const connection = useLiveUpdates();
  const isReadOnly = useSession().role === "viewer";
  return (
    <div className="min-h-dvh lg:grid lg:grid-cols-[13rem_minmax(0,1fr)] print:block">
      <a href="#main" className="fixed top-2 left-2 z-20 rounded-md bg-surface px-3 py-2 not-focus:sr-only">
        Skip to the content
      </a>
      <header className="flex items-center gap-2 px-3 py-2 max-lg:border-b lg:sticky lg:top-0 lg:h-dvh lg:flex-col lg:items-stretch lg:gap-3 lg:border-r lg:pt-4 print:hidden">
        <div className="mr-auto lg:px-1">
          <Logo />
        </div>
        {!isReadOnly && (
          <DialogButton label="New ticket" hotkey="c" title="New ticket" className="justify-between">
            {(close) => <NewTicketForm onDone={close} />}
          </DialogButton>
        )}
        <div className="flex-1 max-lg:hidden">
          <Navigation />
        </div>
        <DialogButton variant="quiet" label={<Menu />} aria-label="Menu" title="Menu" className="lg:hidden">
          {(close) => <Navigation onNavigate={close} />}
        </DialogButton>
      </header>
      <main id="main">
        <ServiceBanners connection={connection} />
        <WithKinds>
          <Outlet />
        </WithKinds>
      </main>
      <ScrollRestoration />
    </div>
  );
}
