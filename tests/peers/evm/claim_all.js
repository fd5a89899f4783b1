// Deploys distributors with vkmr's roots of one sheet, and claims every row in an EVM. Run it through
// run.sh.

const assert = require("assert");
const { execFileSync } = require("child_process");
const fs = require("fs");
const { EVM } = require("@ethereumjs/evm");
const { ethers } = require("ethers");
const solc = require("solc");

function compile() {
  const input = {
    language: "Solidity",
    sources: { own: { content: fs.readFileSync("Distributors.sol", "utf8") } },
    settings: { evmVersion: "paris", outputSelection: { own: { "*": ["abi", "evm.bytecode.object"] } } },
  };
  const read = (path) => ({ contents: fs.readFileSync(require.resolve(path), "utf8") });
  const output = JSON.parse(solc.compile(JSON.stringify(input), { import: read }));
  assert(output.contracts, JSON.stringify(output.errors));
  return output.contracts.own;
}

/// Returns the contract's address, and a function that calls it and throws if it reverts.
async function deploy(evm, contract, ...args) {
  const abi = new ethers.Interface(contract.abi);
  const run = async (data, to) => {
    const result = await evm.runCall({ to, data: ethers.getBytes(data), gasLimit: 10n ** 7n });
    if (result.execResult.exceptionError) throw new Error("reverted");
    return result;
  };
  const { createdAddress } = await run(ethers.concat(["0x" + contract.evm.bytecode.object, abi.encodeDeploy(args)]));
  const call = async (name, ...values) => {
    const { execResult } = await run(abi.encodeFunctionData(name, values), createdAddress);
    return abi.decodeFunctionResult(name, execResult.returnValue).toArray()[0];
  };
  return [createdAddress.toString(), call];
}

async function claimAll(contracts, distributor, options, rows) {
  const vkmr = (...words) =>
    execFileSync("vkmr", [...words, ...options.split(" "), "-q", "--columns", "wallet,amount", "--decimals", "18", "sheet.csv"]);
  const { root, totals } = JSON.parse(vkmr("--json"));
  const file = JSON.parse(vkmr("prove", "--format", "claims"));

  const evm = await EVM.create();
  const [tokenAddress, token] = await deploy(evm, contracts.Token);
  const [address, call] = await deploy(evm, distributor, tokenAddress, root);
  await token("mint", address, totals.at(-1));
  for (const [account, amount] of rows) {
    const { index = 0, proof } = file.claims ? file.claims[account] : file[account.toLowerCase()];
    const units = ethers.parseUnits(amount, 18);
    await assert.rejects(call("claim", index, account, units + 1n, proof));
    await call("claim", index, account, units, proof);
    assert.equal(await token("balanceOf", account), units);
  }
  assert.equal(await token("balanceOf", address), 0n);
  console.log(`${options}: all ${rows.length} rows were paid, and nothing is left`);
}

async function main() {
  const rows = Array.from({ length: 37 }, (_, i) => [ethers.getAddress(ethers.id(`${i}`).slice(0, 42)), `${17 * i}.${i + 1}`]);
  const lines = rows.map(([account, amount], i) => `"no. ${i}";${amount.replace(".", ",")};${i % 2 ? account : account.toLowerCase()}`);
  fs.writeFileSync("sheet.csv", ["sep=;", "Airdrop;;", "Note;Amount;Wallet", ...lines].join("\r\n"));

  const contracts = compile();
  await claimAll(contracts, contracts.Standard, "--scheme openzeppelin --types address,uint256", rows);
  await claimAll(contracts, contracts.Packed, "--scheme keccak --types address,uint256", rows);
  await claimAll(contracts, contracts.Indexed, "--scheme uniswap", rows);
  console.log("With the contract that Uniswap has published:");
  await claimAll(contracts, require("@uniswap/merkle-distributor/build/MerkleDistributor.json"), "--scheme uniswap", rows);
}

main();
