import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

export type Ticket = Schemas["TicketView"];
export type Status = Ticket["status"];
export type Evidence = Schemas["Evidence"];
export type Preview = Schemas["Preview"];
export type Terms = Schemas["ActionTerms"];
export type Step = Schemas["StepView"];
export type Recipient = Preview["to"];
export type Action = Schemas["ActionView"];
export type Message = Schemas["MessageView"];
export type Letter = Schemas["LetterView"];
export type Delivery = Schemas["DeliveryView"];
export type Customer = Schemas["CustomerView"];
export type CustomerSummary = Schemas["CustomerSummary"];
export type Entry = Schemas["EntryView"];
export type Invoice = Schemas["InvoiceView"];
export type Permission = Schemas["Permission"];
export type Person = Schemas["Person"];
export type Session = Schemas["Session"];
export type ServiceStatus = Schemas["ServiceStatus"];

export type TicketQuery = NonNullable<paths["/api/v1/tickets"]["get"]["parameters"]["query"]>;
