// The timing of `element.animate`, which transitions in frameworks wait for.

const animated = (options) => document.body.animate({ opacity: [1, 1] }, options);

probe("an-animation-finishes", async () => {
  const animation = animated({ duration: 30, delay: 10, iterations: 2, id: "fade" });
  const seen = [animation.id, animation.playState, document.body.getAnimations().includes(animation)];
  animation.finished.then((it) => seen.push(it === animation));
  await new Promise((resolve) => (animation.onfinish = resolve));
  return [...seen, animation.playState, Math.round(animation.currentTime), document.body.getAnimations().length];
});

probe("cancelling-an-animation-rejects-its-promise", async () => {
  const animation = animated(1000);
  const { finished } = animation;
  const event = await new Promise((resolve) => {
    animation.oncancel = resolve;
    animation.cancel();
  });
  return [await finished.catch((error) => error.name), event.type, animation.playState, animation.currentTime];
});

probe("a-paused-animation-waits", async () => {
  const animation = animated(20);
  animation.pause();
  await sleep(100);
  const paused = animation.playState;
  animation.play();
  return [paused, (await animation.finished).playState];
});

probe("an-animation-can-be-finished-early", async () => {
  const animation = animated(100000);
  animation.finish();
  return [animation.playState, (await animation.finished).currentTime];
});

probe("an-endless-animation-cannot-be-finished", () => {
  const animation = animated({ duration: 10, iterations: Infinity });
  const seen = [thrown(() => animation.finish()), document.getAnimations().length];
  animation.cancel();
  return seen;
});

probe("a-duration-is-not-negative", () => thrown(() => animated(-1)).split(":")[0]);

probe("an-animation-can-lose-its-effect", () => {
  const animation = animated(1000);
  animation.cancel();
  animation.effect = null;
  return animation.effect;
});
