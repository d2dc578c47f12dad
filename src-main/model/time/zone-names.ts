/** `Intl` takes these, but lists them under their former names, such as Asia/Calcutta. */
const RENAMED = [
  'Africa/Asmara',
  'America/Nuuk',
  'Asia/Ho_Chi_Minh',
  'Asia/Kathmandu',
  'Asia/Kolkata',
  'Asia/Yangon',
  'Atlantic/Faroe',
  'Europe/Kyiv',
  'Pacific/Chuuk',
  'Pacific/Kanton',
  'Pacific/Pohnpei',
];

/** The zones to offer. */
export function zoneNames(): string[] {
  return [...new Set(['UTC', ...[...Intl.supportedValuesOf('timeZone'), ...RENAMED].sort()])];
}
