// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {MerkleProof} from "@openzeppelin/contracts/utils/cryptography/MerkleProof.sol";

contract Token is ERC20("Test", "TEST") {
    function mint(address to, uint256 amount) external { _mint(to, amount); }
}

abstract contract Distributor {
    Token immutable token;
    bytes32 immutable root;
    mapping(address => bool) claimed;

    constructor(Token token_, bytes32 root_) { token = token_; root = root_; }

    function leaf(uint256 index, address account, uint256 amount) internal pure virtual returns (bytes32);

    function claim(uint256 index, address account, uint256 amount, bytes32[] calldata proof) external {
        require(!claimed[account] && MerkleProof.verify(proof, root, leaf(index, account, amount)));
        claimed[account] = true;
        token.transfer(account, amount);
    }
}

contract Standard is Distributor {
    constructor(Token token_, bytes32 root_) Distributor(token_, root_) {}

    function leaf(uint256, address account, uint256 amount) internal pure override returns (bytes32) {
        return keccak256(bytes.concat(keccak256(abi.encode(account, amount))));
    }
}

contract Packed is Distributor {
    constructor(Token token_, bytes32 root_) Distributor(token_, root_) {}

    function leaf(uint256, address account, uint256 amount) internal pure override returns (bytes32) {
        return keccak256(abi.encodePacked(account, amount));
    }
}

contract Indexed is Distributor {
    constructor(Token token_, bytes32 root_) Distributor(token_, root_) {}

    function leaf(uint256 index, address account, uint256 amount) internal pure override returns (bytes32) {
        return keccak256(abi.encodePacked(index, account, amount));
    }
}
