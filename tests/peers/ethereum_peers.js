// Runs OpenZeppelin's library and merkletreejs for ethereum.py and the benchmarks, which install them.

const fs = require("fs");
const assert = require("assert");
const { StandardMerkleTree, SimpleMerkleTree } = require("@openzeppelin/merkle-tree");
const { MerkleTree } = require("merkletreejs");
const { keccak256 } = require("ethereum-cryptography/keccak");
const { solidityPacked, getBytes } = require("ethers");

const json = (name) => JSON.parse(fs.readFileSync(name, "utf8"));
const csv = (name) => fs.readFileSync(name, "utf8").trim().split("\n").map((line) => line.split(","));
const hash = (bytes) => Buffer.from(keccak256(bytes));

// Holds what vkmr made of one list to the peers, and leaves their dump and proofs for vkmr to read.
function check(folder) {
  const { types, rows, sorts } = json(`${folder}/list.json`);
  const Tree = types ? StandardMerkleTree : SimpleMerkleTree;
  const encoding = types ? [types] : [];
  const tree = Tree.of(rows, ...encoding, { sortLeaves: sorts });
  const dump = json(`${folder}/dump.json`);
  assert.equal(Tree.load(dump).root, tree.root);
  assert.deepEqual(dump, tree.dump());
  json(`${folder}/proofs.json`).forEach((proof, index) => {
    assert.deepEqual(proof.path, tree.getProof(index));
    assert(Tree.verify(tree.root, ...encoding, proof.value ?? proof.leaf, proof.path));
  });
  assert(Tree.verifyMultiProof(tree.root, ...encoding, json(`${folder}/multiproof.json`)));
  fs.writeFileSync(`${folder}/their-dump.json`, JSON.stringify(tree.dump()));
  fs.writeFileSync(`${folder}/their-multiproof.json`, JSON.stringify(tree.getMultiProof([rows.length - 1])));

  if (!types) return;
  const other = new MerkleTree(rows.map((row) => hash(getBytes(solidityPacked(types, row)))), hash, { sortPairs: true, sortLeaves: sorts });
  assert.equal(json(`${folder}/keccak.json`).root, other.getHexRoot());
}

const commands = {
  check: (...folders) => folders.forEach(check),
  openzeppelin(name, proofs) {
    const tree = StandardMerkleTree.of(csv(name), ["address", "uint256"]);
    if (proofs) fs.writeFileSync("/dev/null", JSON.stringify(Array.from(tree.entries(), ([index]) => tree.getProof(index))));
    console.log(tree.root);
  },
  merkletreejs(name) {
    const packed = ([address, amount]) => Buffer.from(address.slice(2) + BigInt(amount).toString(16).padStart(64, "0"), "hex");
    console.log(new MerkleTree(csv(name).map((row) => hash(packed(row))), hash, { sortPairs: true }).getHexRoot());
  },
  // Prints rows whose addresses have checksums.
  rows(count) {
    for (let row = 0; row < count; ++row) {
      const random = hash(Buffer.from(String(row))).toString("hex");
      const checksum = hash(Buffer.from(random.slice(0, 40))).toString("hex");
      const digits = [...random.slice(0, 40)].map((digit, at) => (checksum[at] >= "8" ? digit.toUpperCase() : digit));
      console.log(`0x${digits.join("")},${BigInt("0x" + random.slice(46))}`);
    }
  },
};
commands[process.argv[2]](...process.argv.slice(3));
