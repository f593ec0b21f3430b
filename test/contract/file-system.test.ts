import { MemoryDisk } from "../../src/adapters/memory/disk.ts"
import { memoryFileSystemLayer } from "../../src/adapters/memory/file-system.ts"
import { nodeFileSystemLayer } from "../../src/adapters/node/file-system.ts"
import { FileSystem } from "../../src/ports/file-system.ts"
import { folderOf } from "../support/cli.ts"
import { describeChecks, serviceOf } from "../support/contract.ts"
import { fileSystemChecks, linkChecks } from "./suites/file-system.ts"

const checks = { ...fileSystemChecks, ...linkChecks }

describeChecks("Node's filesystem", checks, async () => ({
  fs: await serviceOf(FileSystem, nodeFileSystemLayer),
  root: folderOf().replaceAll("\\", "/")
}))

describeChecks("the memory filesystem", checks, async () => {
  const disk = new MemoryDisk()
  disk.makeFolder("/root")
  return { fs: await serviceOf(FileSystem, memoryFileSystemLayer(disk)), root: "/root" }
})
