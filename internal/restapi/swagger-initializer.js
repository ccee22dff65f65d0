/** @typedef {{SwaggerUIBundle: (options: {url: string, dom_id: string, deepLinking: boolean, validatorUrl: null}) => void}} Swagger */

window.addEventListener("load", () => {
  const swagger = /** @type {Window & typeof globalThis & Swagger} */ (window);
  swagger.SwaggerUIBundle({url: "../openapi.json", dom_id: "#swagger-ui", deepLinking: true, validatorUrl: null});
});
