import { BlockList, isIP } from "node:net";

function listOf(...subnets: string[]): BlockList {
  const list = new BlockList();
  for (const [address = "", bits] of subnets.map((subnet) => subnet.split("/")))
    list.addSubnet(address, Number(bits), isIP(address) === 6 ? "ipv6" : "ipv4");
  return list;
}

const LOOPBACK = listOf("127.0.0.0/8", "0.0.0.0/8", "::/127");
const PRIVATE = listOf(
  "10.0.0.0/8",
  "100.64.0.0/10",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.0.0.0/24",
  "192.168.0.0/16",
  "224.0.0.0/3",
  "fc00::/7",
  "fe80::/10",
  "ff00::/8",
);

export function reachOf(hostname: string): "loopback" | "private" | "public" {
  const host = hostname.toLowerCase().replace(/^\[|\]$|\.$/g, "");
  if (!isIP(host)) {
    if (/(^|\.)localhost$/.test(host)) return "loopback";
    return /^[^.]*$|\.(local|internal|lan|home\.arpa)$/.test(host) ? "private" : "public";
  }
  const family = isIP(host) === 6 ? "ipv6" : "ipv4";
  return LOOPBACK.check(host, family) ? "loopback" : PRIVATE.check(host, family) ? "private" : "public";
}
