// A real OpenID Connect provider on loopback, for the browser's tests and the backend's. It prints its two
// issuers, and ends when its input closes. `PUT /accounts/SUBJECT` takes an account's claims.

import { Buffer } from "node:buffer";
import { generateKeyPairSync, randomUUID, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import process from "node:process";
import { json, text } from "node:stream/consumers";
import { URLSearchParams } from "node:url";

import Provider from "oidc-provider";

const accounts = new Map();
const newKey = () => ({ kid: randomUUID(), ...generateKeyPairSync("rsa", { modulusLength: 2048 }) });
// Like Entra's, these name no algorithm.
const asJwk = (kid, key) => ({ ...key.export({ format: "jwk" }), kid, use: "sig" });
const [firstKey, secondKey] = [newKey(), newKey()];
const FORM = `<!doctype html><title>Provider</title>
  <form method="post"><label>Account <input name="subject"></label><button>Continue</button></form>`;

const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");

/** An account's `spoil` changes its ID token's `claims`, or signs with a `key` that is "rotated" or "wrong". */
function spoiled(token, published) {
  const claims = JSON.parse(Buffer.from(token.split(".")[1], "base64url"));
  const { spoil } = accounts.get(claims.sub);
  if (!spoil) return token;
  if (spoil.key === "rotated") published.push(asJwk(secondKey.kid, secondKey.publicKey));
  const { kid } = spoil.key === "rotated" ? secondKey : firstKey;
  const body = `${encode({ alg: "RS256", kid })}.${encode({ ...claims, ...spoil.claims })}`;
  const { privateKey } = spoil.key ? secondKey : firstKey;
  return `${body}.${sign("sha256", Buffer.from(body), privateKey).toString("base64url")}`;
}

async function interact(provider, request, response) {
  const { params, prompt, session } = await provider.interactionDetails(request, response);
  if (prompt.name === "login" && request.method === "GET")
    return response.setHeader("Content-Type", "text/html").end(FORM);
  const accountId = new URLSearchParams(await text(request)).get("subject") ?? session.accountId;
  if (!accounts.has(accountId))
    return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  const result = { login: { accountId }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

async function start({ conformIdTokenClaims, clientAuth }) {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  // To a browser, this is another site than the service's 127.0.0.1.
  const issuer = `http://localhost:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "desk",
        client_secret: "a~client+secret",
        token_endpoint_auth_method: clientAuth,
        // It may be sent back to any port on loopback.
        application_type: "native",
        redirect_uris: ["http://127.0.0.1/sign-in/callback"],
      },
    ],
    clientAuthMethods: [clientAuth],
    conformIdTokenClaims,
    claims: { openid: ["sub", "hd", "tid"], email: ["email", "email_verified"] },
    cookies: { keys: [randomUUID()] },
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ ...accounts.get(sub), sub }) }),
    jwks: { keys: [asJwk(firstKey.kid, firstKey.privateKey)] },
    pkce: { required: () => true },
    renderError: (context, { error }) => void (context.body = error),
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
  });
  const laterKeys = [];
  provider.use(async (context, next) => {
    await next();
    if (context.path === "/jwks") context.body = { keys: [...context.body.keys, ...laterKeys] };
    if (context.body?.id_token) context.body.id_token = spoiled(context.body.id_token, laterKeys);
  });
  const answer = provider.callback();
  server.on("request", async (request, response) => {
    const [, section, name] = request.url.split("/");
    if (section === "interaction") return interact(provider, request, response);
    if (section !== "accounts") return answer(request, response);
    accounts.set(name, await json(request));
    response.end();
  });
  return issuer;
}

const issuers = {
  // The address is only at the userinfo endpoint, as the standard has it.
  standard: await start({ conformIdTokenClaims: true, clientAuth: "client_secret_post" }),
  // Every claim is in the ID token, as at Google and Entra.
  workplace: await start({ conformIdTokenClaims: false, clientAuth: "client_secret_basic" }),
};
process.stdout.write(`${JSON.stringify(issuers)}\n`);
process.stdin.resume().on("end", () => process.exit());
