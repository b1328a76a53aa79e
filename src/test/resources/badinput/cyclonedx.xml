<?xml version="1.0" encoding="UTF-8"?>
<bom xmlns="http://cyclonedx.org/schema/bom/1.6">
  <metadata><component bom-ref="shop" type="application"><name>shop</name></component></metadata>
  <components>
    <component bom-ref="cart" type="library"><name>cart</name><version>2.1.0</version><purl>pkg:npm/cart@2.1.0</purl></component>
  </components>
  <dependencies><dependency ref="shop"><dependency ref="cart"/></dependency></dependencies>
  <vulnerabilities>
    <vulnerability>
      <id>CVE-2098-0002</id>
      <ratings><rating><score>7.5</score><severity>high</severity></rating></ratings>
      <cwes><cwe>79</cwe></cwes>
      <published>2026-01-02T03:04:05Z</published>
      <affects><target><ref>cart</ref></target></affects>
    </vulnerability>
  </vulnerabilities>
</bom>
