import SwaggerUI from "swagger-ui-dist/swagger-ui-es-bundle.js";
import "swagger-ui-dist/swagger-ui.css";

// Drawing every schema at once freezes the page for seconds.
SwaggerUI({ url: "/openapi.json", dom_id: "#docs", validatorUrl: null, defaultModelsExpandDepth: 0 });
