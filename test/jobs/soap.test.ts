// biome-ignore-all lint/suspicious/noTemplateCurlyInString: this is how a job names a run value

import { createServer } from 'node:http';
import { listen as serveSoap } from 'soap';
import { expect, test } from 'vitest';
import { jobRunnerForTests } from './harness.ts';
import { listen } from './servers.ts';

const { run } = jobRunnerForTests();
const FAULT_12 = `<e:Envelope xmlns:e="http://www.w3.org/2003/05/soap-envelope"><e:Body><e:Fault><e:Code><e:Value>e:Sender</e:Value></e:Code>
  <e:Reason><e:Text xml:lang="en">Too &lt;late&gt;</e:Text></e:Reason></e:Fault></e:Body></e:Envelope>`;
const server = createServer((request, response) =>
  response.end(request.url === '/fault' ? FAULT_12 : '<html>Log in</html>'),
);
const base = `http://127.0.0.1:${await listen(server)}`;
const url = `${base}/ledger`;
const element = (name, ...fields) =>
  `<xs:element name="${name}"><xs:complexType><xs:sequence>${fields.map((field) => `<xs:element name="${field}" type="xs:string"/>`).join('')}</xs:sequence></xs:complexType></xs:element>`;
const wsdl = `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/"
    xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:t="urn:ledger" targetNamespace="urn:ledger">
  <types><xs:schema targetNamespace="urn:ledger" elementFormDefault="qualified">${element('Close', 'period', 'book')}${element('CloseResponse', 'receipt')}</xs:schema></types>
  <message name="In"><part name="p" element="t:Close"/></message>
  <message name="Out"><part name="p" element="t:CloseResponse"/></message>
  <portType name="Type"><operation name="Close"><input message="t:In"/><output message="t:Out"/></operation></portType>
  <binding name="Binding" type="t:Type"><soap:binding style="document" transport="http://schemas.xmlsoap.org/soap/http"/>
    <operation name="Close"><soap:operation soapAction="urn:close"/><input><soap:body use="literal"/></input><output><soap:body use="literal"/></output></operation>
  </binding>
  <service name="Ledger"><port name="Port" binding="t:Binding"><soap:address location="${url}"/></port></service>
</definitions>`;
const calls = [];
function Close(args) {
  calls.push(args);
  if (args.book === 'locked')
    throw { Fault: { faultcode: 'soap:Client', faultstring: 'The book is locked', statusCode: 500 } };
  return { receipt: 'R-17' };
}
await new Promise((resolve) => serveSoap(server, '/ledger', { Ledger: { Port: { Close } } }, wsdl, resolve));

test.each([
  ['by URL', `${url}?wsdl`],
  ['kept in the task', wsdl],
])('an operation is called from a WSDL %s, with arguments in its order', async (_how, given) => {
  const soap = {
    wsdl: given,
    operation: 'Close',
    arguments: { book: 'a<b', period: '${BELFRY_BUSINESS_DATE}' },
  };
  expect(await run({ soap })).toMatchObject({ status: 'done', output: expect.stringContaining('R-17') });
  expect(Object.entries(calls.at(-1))).toEqual([
    ['period', '2030-03-31'],
    ['book', 'a<b'],
  ]);
});

test('a raw envelope is sent with run values escaped', async () => {
  const envelope = `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body><Close xmlns="urn:ledger"><book>\${BELFRY_TARGET}</book></Close></s:Body></s:Envelope>`;
  expect(
    (await run({ soap: { url, envelope, action: 'urn:close' } }, { run: { target: '</book>&' } })).status,
  ).toBe('done');
  expect(calls.at(-1)).toEqual({ book: '</book>&' });
});

test.each([
  [{ wsdl, operation: 'Close', arguments: { book: 'locked' } }, 'SOAP fault soap:Client: The book is locked'],
  [{ url: `${base}/fault`, envelope: '<a/>' }, 'SOAP fault e:Sender: Too <late>'],
  [{ url: `${base}/login`, envelope: '<a/>' }, 'something other than SOAP'],
  [{ wsdl, operation: 'close' }, 'no operation "close". Did you mean "Close"?'],
  [{ wsdl: `${base}/login`, operation: 'Close' }, 'WSDL'],
  [
    {
      wsdl: wsdl.replace('<types>', '<import namespace="urn:x" location="more.wsdl"/><types>'),
      operation: 'Close',
    },
    'imports more.wsdl, which is not a web address',
  ],
])('a failure names its cause (%#)', async (soap, message) => {
  expect(await run({ soap })).toMatchObject({ status: 'error', message: expect.stringContaining(message) });
});
