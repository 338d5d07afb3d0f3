<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" tiledversion="1.8.2" name="mire" tilewidth="16" tileheight="16" tilecount="416" columns="16">
 <image source="mire.png" width="256" height="416"/>
 <tile id="8">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="9">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="10">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="11">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="12">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="12" duration="130"/>
   <frame tileid="13" duration="130"/>
   <frame tileid="14" duration="130"/>
   <frame tileid="15" duration="130"/>
  </animation>
 </tile>
 <tile id="13">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="14">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="15">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="24">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="25">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="26">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="27">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="28">
  <animation>
   <frame tileid="28" duration="130"/>
   <frame tileid="29" duration="130"/>
   <frame tileid="30" duration="130"/>
   <frame tileid="31" duration="130"/>
  </animation>
 </tile>
 <tile id="44">
  <animation>
   <frame tileid="44" duration="260"/>
   <frame tileid="45" duration="260"/>
   <frame tileid="46" duration="260"/>
   <frame tileid="47" duration="260"/>
  </animation>
 </tile>
 <tile id="60">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="61">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="62">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="63">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="64">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="65">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="66">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="67">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="68">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="69">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="70">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="71">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="72">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="73">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="74">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="80">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="81">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="82">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="83">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="84">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="85">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="86">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="87">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="88">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="89">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="90">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="91">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="92">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="93">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="94">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="95">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="96">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="97">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="98">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="99">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="100">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="101">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="102">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="103">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="104">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="105">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="106">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="107">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="108">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="109">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="110">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="111">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="112">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="113">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="114">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="115">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="116">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="117">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="118">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="119">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="120">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="121">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="122">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="123">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="124">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="125">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="126">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="128">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="129">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="130">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="131">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="132">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="133">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="134">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="135">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="136">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="137">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="138">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="139">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="140">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="141">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="142">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="143">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="144">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="145">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="146">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="147">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="148">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="149">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="150">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="151">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="152">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="153">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="154">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="155">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="156">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="157">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="158">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="159">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="160">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="161">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="162">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="163">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="164">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="165">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="166">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="167">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="168">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="169">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="170">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="171">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="172">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="173">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="174">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="176">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="177">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="178">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="179">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="180">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="181">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="182">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="183">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="184">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="185">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="186">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="187">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="188">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="189">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="190">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="191">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="192">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="193">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="194">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="195">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="196">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="197">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="198">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="199">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="200">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="201">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="202">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="203">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="204">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="205">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="206">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="207">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="208">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="209">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="210">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="211">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="212">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="213">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="214">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="215">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="216">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="217">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="218">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="219">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="220">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="221">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="222">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="294">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="295">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="296">
  <properties>
   <property name="pit" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="297">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="298">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <tile id="299">
  <properties>
   <property name="impedance" type="float" value="2"/>
  </properties>
 </tile>
 <wangsets>
  <wangset name="Wall tops" type="mixed" tile="-1">
   <wangcolor name="Wall tops" color="#7c82a0" tile="-1" probability="1"/>
   <wangtile tileid="81" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="82" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="83" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="84" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="85" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="86" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="87" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="88" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="89" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="90" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="91" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="92" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="93" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="94" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="95" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="96" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="97" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="98" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="99" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="100" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="101" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="102" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="103" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="104" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="105" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="106" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="107" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="108" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="109" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="110" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="111" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="112" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="113" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="114" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="115" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="116" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="117" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="118" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="119" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="120" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="121" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="122" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="123" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="124" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="125" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="126" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
  <wangset name="Pits" type="mixed" tile="-1">
   <wangcolor name="Pits" color="#d8403a" tile="-1" probability="1"/>
   <wangtile tileid="129" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="130" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="131" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="132" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="133" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="134" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="135" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="136" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="137" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="138" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="139" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="140" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="141" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="142" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="143" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="144" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="145" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="146" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="147" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="148" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="149" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="150" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="151" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="152" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="153" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="154" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="155" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="156" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="157" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="158" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="159" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="160" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="161" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="162" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="163" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="164" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="165" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="166" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="167" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="168" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="169" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="170" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="171" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="172" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="173" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="174" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
  <wangset name="Slow ground" type="mixed" tile="-1">
   <wangcolor name="Slow ground" color="#6cc044" tile="-1" probability="1"/>
   <wangtile tileid="177" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="178" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="179" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="180" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="181" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="182" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="183" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="184" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="185" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="186" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="187" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="188" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="189" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="190" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="191" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="192" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="193" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="194" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="195" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="196" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="197" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="198" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="199" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="200" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="201" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="202" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="203" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="204" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="205" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="206" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="207" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="208" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="209" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="210" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="211" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="212" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="213" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="214" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="215" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="216" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="217" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="218" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="219" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="220" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="221" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="222" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
  <wangset name="Paving" type="mixed" tile="-1">
   <wangcolor name="Paving" color="#8a58c8" tile="-1" probability="1"/>
   <wangtile tileid="225" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="226" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="227" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="228" wangid="0,0,0,0,1,1,1,0"/>
   <wangtile tileid="229" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="230" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="231" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="232" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="233" wangid="0,0,1,0,1,1,1,0"/>
   <wangtile tileid="234" wangid="0,0,1,1,1,0,0,0"/>
   <wangtile tileid="235" wangid="0,0,1,1,1,0,1,0"/>
   <wangtile tileid="236" wangid="0,0,1,1,1,1,1,0"/>
   <wangtile tileid="237" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="238" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="239" wangid="1,0,0,0,0,0,1,1"/>
   <wangtile tileid="240" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="241" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="242" wangid="1,0,0,0,1,0,1,1"/>
   <wangtile tileid="243" wangid="1,0,0,0,1,1,1,0"/>
   <wangtile tileid="244" wangid="1,0,0,0,1,1,1,1"/>
   <wangtile tileid="245" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="246" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="247" wangid="1,0,1,0,0,0,1,1"/>
   <wangtile tileid="248" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="249" wangid="1,0,1,0,1,0,1,0"/>
   <wangtile tileid="250" wangid="1,0,1,0,1,0,1,1"/>
   <wangtile tileid="251" wangid="1,0,1,0,1,1,1,0"/>
   <wangtile tileid="252" wangid="1,0,1,0,1,1,1,1"/>
   <wangtile tileid="253" wangid="1,0,1,1,1,0,0,0"/>
   <wangtile tileid="254" wangid="1,0,1,1,1,0,1,0"/>
   <wangtile tileid="255" wangid="1,0,1,1,1,0,1,1"/>
   <wangtile tileid="256" wangid="1,0,1,1,1,1,1,0"/>
   <wangtile tileid="257" wangid="1,0,1,1,1,1,1,1"/>
   <wangtile tileid="258" wangid="1,1,1,0,0,0,0,0"/>
   <wangtile tileid="259" wangid="1,1,1,0,0,0,1,0"/>
   <wangtile tileid="260" wangid="1,1,1,0,0,0,1,1"/>
   <wangtile tileid="261" wangid="1,1,1,0,1,0,0,0"/>
   <wangtile tileid="262" wangid="1,1,1,0,1,0,1,0"/>
   <wangtile tileid="263" wangid="1,1,1,0,1,0,1,1"/>
   <wangtile tileid="264" wangid="1,1,1,0,1,1,1,0"/>
   <wangtile tileid="265" wangid="1,1,1,0,1,1,1,1"/>
   <wangtile tileid="266" wangid="1,1,1,1,1,0,0,0"/>
   <wangtile tileid="267" wangid="1,1,1,1,1,0,1,0"/>
   <wangtile tileid="268" wangid="1,1,1,1,1,0,1,1"/>
   <wangtile tileid="269" wangid="1,1,1,1,1,1,1,0"/>
   <wangtile tileid="270" wangid="1,1,1,1,1,1,1,1"/>
  </wangset>
 </wangsets>
</tileset>
