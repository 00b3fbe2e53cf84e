// crypto.subtle.
const { subtle } = crypto;
const counting = (length) => Uint8Array.from({ length }, (_, index) => index);
const aesKey = (name, length = 16) => subtle.importKey("raw", counting(length), name, true, ["decrypt", "encrypt"]);
const describe = ({ type, extractable, algorithm, usages }) => ({ type, extractable, algorithm, usages });

probe("every-digest", () =>
  Array.fromAsync(["sha-1", "SHA-384", { name: "SHA-512" }, "MD5"], (name) =>
    outcome(() => subtle.digest(name, utf8("a")).then(hex)),
  ),
);

probe("aes-modes", () => {
  const modes = [
    { name: "AES-CBC", iv: counting(16) },
    { name: "AES-CTR", counter: new Uint8Array(16).fill(255), length: 8 },
    { name: "AES-GCM", iv: counting(16), additionalData: utf8("extra") },
  ];
  return Array.fromAsync(modes, async (mode) => {
    const key = await aesKey(mode.name, 32);
    const sealed = await subtle.encrypt(mode, key, counting(20));
    return [
      hex(sealed),
      hex(await subtle.decrypt(mode, key, sealed)),
      await outcome(() => subtle.decrypt(mode, key, sealed.slice(1)).then(hex)),
    ];
  });
});

probe("keys-describe-themselves", async () => {
  const hmac = await subtle.generateKey({ name: "HMAC", hash: "SHA-384" }, false, ["verify", "sign"]);
  const aes = await subtle.generateKey({ name: "aes-gcm", length: 256 }, true, ["unwrapKey", "encrypt", "wrapKey"]);
  return [describe(hmac), describe(structuredClone(aes)), await subtle.exportKey("jwk", await aesKey("AES-CBC"))];
});

probe("derived-key-comes-from-hkdf", async () => {
  const base = await subtle.importKey("raw", utf8("secret"), "HKDF", false, ["deriveKey"]);
  const key = await subtle.deriveKey(
    { name: "HKDF", hash: "SHA-256", salt: utf8("s"), info: utf8("i") },
    base,
    { name: "AES-GCM", length: 128 },
    true,
    ["encrypt"],
  );
  return [describe(base), hex(await subtle.exportKey("raw", key))];
});

probe("key-refusals", async () => {
  const key = await aesKey("AES-GCM");
  return outcomes(
    () => aesKey("AES-GCM", 5),
    () => aesKey("AES-GCM", 24),
    () => subtle.importKey("raw", counting(16), "AES-GCM", true, ["sign"]),
    () => subtle.importKey("raw", counting(16), "AES-GCM", true, []),
    () => subtle.importKey("raw", counting(16), "PBKDF2", true, ["deriveBits"]),
    () =>
      subtle.importKey("jwk", { kty: "oct", k: "AAECAwQFBgcICQoLDA0ODw", alg: "A256GCM" }, "AES-GCM", true, [
        "encrypt",
      ]),
    () => subtle.encrypt({ name: "AES-CBC", iv: counting(16) }, key, counting(1)),
    () => subtle.encrypt({ name: "AES-GCM" }, key, counting(1)),
    () => subtle.sign("HMAC", key, counting(1)),
  );
});

probe("ecdsa-key-survives-every-format", async () => {
  const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const pair = await subtle.generateKey(algorithm, true, ["sign", "verify"]);
  const copy = async (format, key) =>
    subtle.importKey(format, await subtle.exportKey(format, key), algorithm, true, key.usages);
  const signature = await subtle.sign(algorithm, await copy("pkcs8", await copy("jwk", pair.privateKey)), utf8("a"));
  const key = await copy("raw", await copy("spki", await copy("jwk", pair.publicKey)));
  return [describe(key), await Array.fromAsync("ab", (text) => subtle.verify(algorithm, key, signature, utf8(text)))];
});

probe("ecdh-parties-agree", async () => {
  const [a, b] = await Array.fromAsync("ab", () =>
    subtle.generateKey({ name: "ECDH", namedCurve: "P-256" }, false, ["deriveBits"]),
  );
  const secret = (ours, theirs) =>
    subtle.deriveBits({ name: "ECDH", public: theirs.publicKey }, ours.privateKey, 256).then(hex);
  return [
    (await secret(a, b)) === (await secret(b, a)),
    describe(a.publicKey),
    await outcome(() => subtle.exportKey("jwk", a.privateKey)),
  ];
});

probe("wrapped-key-comes-back", async () => {
  const mode = { name: "AES-GCM", iv: counting(12) };
  const wrapper = await subtle.importKey("raw", counting(16), mode, false, ["wrapKey", "unwrapKey"]);
  const wrapped = await subtle.wrapKey("jwk", await aesKey("AES-CTR"), wrapper, mode);
  return hex(
    await subtle.exportKey("raw", await subtle.unwrapKey("jwk", wrapped, wrapper, mode, "AES-CTR", true, ["encrypt"])),
  );
});
