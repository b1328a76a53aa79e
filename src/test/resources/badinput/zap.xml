<?xml version="1.0"?>
<OWASPZAPReport programName="ZAP" version="2.16.0">
  <site name="https://shop.example" host="shop.example" port="443" ssl="true">
    <alerts>
      <alertitem>
        <pluginid>40012</pluginid>
        <alertRef>40012</alertRef>
        <name>Reflected input</name>
        <riskcode>3</riskcode>
        <confidence>2</confidence>
        <desc>&lt;p&gt;The page repeats a parameter.&lt;/p&gt;</desc>
        <cweid>79</cweid>
        <instances>
          <instance><uri>https://shop.example/search?q=a</uri><method>GET</method><param>q</param><evidence>a</evidence></instance>
        </instances>
      </alertitem>
    </alerts>
  </site>
</OWASPZAPReport>
