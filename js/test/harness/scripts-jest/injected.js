// Jest instruments this module, and only a guest ever calls its function.

exports.total = async (prices, discount = 0) => {
  const sum = prices.reduce((a, b) => a + b, await Promise.resolve(0));
  return discount ? sum - discount : sum;
};
