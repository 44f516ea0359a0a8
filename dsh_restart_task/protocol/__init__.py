"""What the bridge and the worker agree on. Each upper-case name here is rendered into `lib/contract.js`."""
