<?xml version="1.0"?>
<!DOCTYPE issues [
<!ELEMENT issues (issue*)>
]>
<issues burpVersion="2026.2">
  <issue>
    <type>2097920</type>
    <name>Cross-site scripting (reflected)</name>
    <host ip="192.0.2.1">https://shop.example</host>
    <path><![CDATA[/search]]></path>
    <location><![CDATA[/search [q parameter]]]></location>
    <severity>High</severity>
    <confidence>Certain</confidence>
    <issueBackground><![CDATA[<p>The page repeats its input.</p><p>That input can be a script.</p>]]></issueBackground>
    <vulnerabilityClassifications><![CDATA[<ul><li>CWE-79</li></ul>]]></vulnerabilityClassifications>
    <issueDetail><![CDATA[The payload <b>&lt;script&gt;</b> came back unchanged.]]></issueDetail>
    <requestresponse>
      <request method="GET" base64="true">R0VUIC9zZWFyY2g/cT14IEhUVFAvMS4xDQpDb29raWU6IHNlc3Npb249bm90LWEtcmVhbC1wYXNzd29yZA0KDQo=</request>
    </requestresponse>
  </issue>
  <issue>
    <type>16777984</type>
    <name>Strict transport security not enforced</name>
    <host ip="192.0.2.1">https://shop.example</host>
    <path><![CDATA[/]]></path>
    <location><![CDATA[/]]></location>
    <severity>Low</severity>
    <confidence>Certain</confidence>
  </issue>
</issues>
